# Starts a program on a terminal that ends its lines as an emulator expects.
# The first output tells the host that typed input will be echoed that way too.
stty onlcr
printf '\r'
exec "$@"
