"""What the app needs before a fight is open: the catalog of files, the builder and the config."""
