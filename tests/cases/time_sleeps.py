# TLE | -t 0.2
import time
time.sleep(8)
print(3)
