// The floor. spawn PROGRAM INPUT...: starts the program on each input in turn, and waits for it.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

int main(int argc, char **argv) {
    for (int input = 2; input < argc; input++) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, argv[input], O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
        pid_t pid;
        int status;
        if (posix_spawn(&pid, argv[1], &actions, 0, (char *[]){argv[1], 0}, environ) != 0) return 1;
        if (waitpid(pid, &status, 0) != pid || status != 0) return 1;
        posix_spawn_file_actions_destroy(&actions);
    }
}
