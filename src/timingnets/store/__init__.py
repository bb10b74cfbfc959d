"""The only code that reads or writes NetCDF. docs/stores.md gives the format."""
