"""The main window, and the bars and menus around its panels."""
