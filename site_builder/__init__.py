"""The public site of a board, through Jinja2 and MkDocs Material."""
