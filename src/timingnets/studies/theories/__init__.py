"""Three theories of time, and LeT, beside the striatal neurons of Mello, Soares and Paton."""
