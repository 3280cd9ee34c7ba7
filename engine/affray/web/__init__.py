"""The web server of a shared table, the links that let browsers in, and the page that they are sent."""
