# OLE
import os, time
end = time.time() + 10
while time.time() < end:
    try:
        os.write(1, bytes(1 << 20))
    except OSError:
        pass
