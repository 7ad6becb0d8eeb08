#include "clients/formats/guessing/leaks.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/text/vocabulary.h"

/* A column repeats the goal only if chance would do so more rarely than this. Under a name for
 * defects, a copy needs no such proof, and an opposite less. */
static const double CHANCE = 0.001, CHANCE_IF_NAMED = 0.05;

typedef struct {
    rf_file_column *column;
    bool named; /* for defects */
    /* What it may still be. A copy or a count is above zero in just the defective rows, an opposite
     * in just the others, and a part is never above the goal. */
    bool copy, opposite, part;
    size_t positives, zeros, gaps; /* gaps are missing cells in defective rows */
} suspect;

/* Numbers as they are. A word is 0 if it means clean or is the `first` class, and else 1. */
static void read_amounts(const rf_file *reader, const rf_file_column *column, const char *first,
                         double *amounts) {
    for (uint64_t words = rf_column_try_numbers(reader, column, amounts); words;
         words &= words - 1) {
        size_t row = __builtin_ctzll(words);
        rf_text word = rf_cell_spelling(reader, row, column);
        rf_side side = rf_side_of(word);
        amounts[row] = side != RF_SIDE_NEITHER
                           ? (double)side
                           : !rf_same_word(word, "none") && !rf_same_word(word, first);
    }
}

static bool stays_suspect(suspect *self, const rf_file *reader, const char *first,
                          const double *goal, bool counts) {
    double amounts[RF_NUMBERS_ROOM];
    read_amounts(reader, self->column, first, amounts);
    for (size_t row = 0; row < reader->records.rows; row++) {
        double amount = amounts[row];
        self->gaps += isnan(amount) && goal[row] > 0;
        if (isnan(amount) || isnan(goal[row]))
            continue;
        self->copy &= (amount > 0) == (goal[row] > 0);
        self->opposite &= amount == !(goal[row] > 0);
        self->part &= amount == 0 || (amount > 0 && goal[row] > 0 &&
                                      (amount <= goal[row] || (self->named && !counts)));
        self->positives += amount > 0 && goal[row] > 0;
        self->zeros += amount <= 0;
    }
    return self->copy || self->opposite || self->part;
}

static bool is_leak(const suspect *self, size_t defective, size_t rows) {
    double share = (double)defective / (double)rows;
    double chance = pow(share, (double)defective) * pow(1 - share, (double)(rows - defective));
    bool copy = self->copy && self->positives && (self->zeros || !self->gaps);
    bool opposite = self->opposite && self->zeros && !self->gaps;
    return (self->part && self->positives) || (copy && self->named) ||
           ((copy || opposite) && chance < (self->named ? CHANCE_IF_NAMED : CHANCE));
}

static size_t list_suspects(const rf_file *reader, const rf_file_column *goal, suspect *list) {
    size_t count = 0;
    for (rf_file_column *it = reader->columns; it < reader->columns + reader->width; it++) {
        bool named = rf_key_among(it->key, "*bug* *defect* *fault* problems post");
        bool numeric = it->use == RF_USE_NUMERIC;
        if ((numeric || it->use == RF_USE_DISCRETE) && !it->option && !it->known && !it->is_size)
            list[count++] =
                (suspect){it, named, true, true,
                          .part = named || (numeric && goal->holds == RF_HOLDS_NUMBERS)};
    }
    return count;
}

bool rf_leave_out_leaks(rf_file *reader, GError **error) {
    const rf_file_column *goal = rf_file_find(reader, RF_USE_GOAL);
    g_autofree suspect *suspects = g_new(suspect, reader->width);
    size_t count = goal ? list_suspects(reader, goal, suspects) : 0;
    size_t defective = 0;
    size_t rows = 0;
    g_autofree char *first = NULL;
    if (!rf_file_rewind(reader, error))
        return false;
    for (bool more = count; more; more = count && reader->records.rows) {
        double amounts[RF_NUMBERS_ROOM];
        if (!rf_file_read(reader, RF_RECORD_ROWS, error))
            return false;
        if (!first && reader->records.rows)
            first = rf_snippet(rf_cell_spelling(reader, 0, goal));
        read_amounts(reader, goal, first, amounts);
        for (size_t row = 0; row < reader->records.rows; row++) {
            rows += !isnan(amounts[row]);
            defective += amounts[row] > 0;
        }
        for (size_t i = count; i--;)
            if (!stays_suspect(&suspects[i], reader, first, amounts, goal->seen.most > 1))
                suspects[i] = suspects[--count];
    }
    for (size_t i = 0; defective < rows && i < count; i++) {
        if (is_leak(&suspects[i], defective, rows)) {
            suspects[i].column->use = RF_USE_NOTHING;
            suspects[i].column->reason =
                suspects[i].copy || suspects[i].opposite
                    ? "a copy or count of the goal, which would fake a perfect model"
                    : "a part of the goal, which would fake a perfect model";
        }
    }
    return true;
}
