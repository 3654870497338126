# CE | says build_syntax_error.py
print(3
