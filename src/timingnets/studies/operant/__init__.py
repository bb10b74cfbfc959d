"""Five classic results of operant and Pavlovian work, asked of every model."""
