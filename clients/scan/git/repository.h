/* A git repository, read through git's plumbing commands, which users' settings leave alone. */
#pragma once

#include "clients/scan/git/process.h"

typedef struct {
    char *root;    /* absolute: of the work tree, or of a bare repository */
    char *objects; /* the folder that holds them */
    char *head;    /* the id of the commit that is checked out */
    bool bare;
    bool shallow;  /* its history is cut short */
    bool partial;  /* the contents of files may be absent */
    bool treeless; /* it is partial, and old commits lack even their lists of files */
    char **environment;
} rf_repository;

/* Opens the repository that `path` lies in. It must have a commit. */
rf_repository *rf_repository_new(const char *path, GError **error);
void rf_repository_free(rf_repository *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_repository, rf_repository_free)

#define RF_GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What a git command prints, as from rf_process_run. It runs no hook, and can reach no remote. */
GBytes *rf_git(const rf_repository *self, const char *const *arguments, const GString *input,
               GError **error);

/* The same less the line feed at its end, as a string that the caller frees. */
char *rf_git_answer(const rf_repository *self, const char *const *arguments, GError **error);

/* What to add to a message about a commit that cannot be found: nothing, if the clone is whole. */
const char *rf_shallow_advice(const rf_repository *self);

/* The id of the commit that a user names, which the caller frees. */
char *rf_repository_resolve(const rf_repository *self, const char *revision, GError **error);
