// The launcher. The game is a shared object, as in an engine that reloads it.

int play(const char* character_file);

int main(int argc, char** argv) {
    return argc == 2 ? play(argv[1]) : 2;
}
