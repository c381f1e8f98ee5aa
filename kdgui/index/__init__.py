"""The kd-tree: build, edit, search and trace. It knows no labels."""
