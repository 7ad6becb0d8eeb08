/* Where a project's directory is, and the names inside it. docs/projects.md gives the rules, and
 * the Python package's location.py follows them too. Every path is absolute and the caller's. */
#pragma once

#define RF_REQUESTS_SOCKET "requests"
#define RF_EVENTS_SOCKET "events"
#define RF_KEYS_FILE "keys.json"
#define RF_LOCK_FILE "lock"
#define RF_IGNORE_FILE ".gitignore"
/* What `scan` keeps. It marks the project as one that is found from the folders below its own. */
#define RF_SCAN_FOLDER "scan"

/* The project that `given` names, or for NULL that of the working directory. It may not exist yet.
 * A folder that holds other things is never taken over: it stands for its own project. */
char *rf_directory_locate(const char *given);

/* The project that a scan from the working directory fills: normally the repository root's. */
char *rf_directory_for_scan(void);

/* The folder that a located project belongs to, from which its files are named. `given` is what it
 * was located by. */
char *rf_directory_home(const char *directory, const char *given);

/* The endpoint of one of the sockets inside. */
char *rf_directory_endpoint(const char *directory, const char *socket);
