// CE | says build_unknown_name.c:2
int main(void) { return missing; }
