# CE | says line 2 has a no-break space
print( 3)
