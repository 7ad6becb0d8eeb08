#include "clients/terminal/screen.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "clients/cli/output.h"
#include "clients/terminal/keyboard.h"

/* The alternate screen, no cursor, no wrapping, and pasted text marked as such. */
#define ENTER "\033[?1049h\033[?25l\033[?7l\033[?2004h"
#define LEAVE "\033[?2004l\033[?7h\033[?25h\033[?1049l"

static struct termios original;
static bool has_keyboard;
static char *shown;
static volatile sig_atomic_t suspend_wanted, resized;

static void note(int number) {
    if (number == SIGTSTP)
        suspend_wanted = true;
    else
        resized = true;
}

static void emit(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
    /* A frame that a signal or a hang-up cut short is no failure of the command. */
    clearerr(stdout);
}

void rf_screen_enter(void) {
    has_keyboard = tcgetattr(STDIN_FILENO, &original) == 0;
    if (has_keyboard) {
        struct termios raw = original;
        raw.c_lflag &= ~(ECHO | ICANON);
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    sigaction(SIGTSTP, &action, NULL);
    sigaction(SIGWINCH, &action, NULL);
    emit(ENTER);
}

void rf_screen_leave(void) {
    emit(LEAVE);
    g_clear_pointer(&shown, g_free);
    signal(SIGTSTP, SIG_DFL);
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
}

rf_canvas *rf_screen_canvas(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return rf_canvas_new(size.ws_col ? size.ws_col : 80, size.ws_row ? size.ws_row : 24,
                         rf_colour_wanted(stdout));
}

void rf_screen_show(rf_canvas *canvas) {
    g_autoptr(rf_canvas) taken = canvas;
    rf_canvas_skip_to(taken, taken->height);
    if (!resized && g_strcmp0(shown, taken->frame->str) == 0)
        return;
    resized = false;
    g_free(shown);
    shown = g_strdup(taken->frame->str);
    emit(shown);
}

int rf_screen_key(int wait_ms, GString *pasted) {
    int key = rf_read_key(has_keyboard ? STDIN_FILENO : -1, wait_ms, pasted);
    if (suspend_wanted) {
        suspend_wanted = false;
        rf_screen_leave();
        raise(SIGTSTP);
        rf_screen_enter();
    }
    return key;
}
