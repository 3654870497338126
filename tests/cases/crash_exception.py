# RE | says ZeroDivisionError
print(1 // 0)
