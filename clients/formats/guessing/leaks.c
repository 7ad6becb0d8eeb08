/* Columns that only repeat the goal or a part of it, and so would fake a perfect model. */
#include "clients/formats/guessing/steps.h"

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
    bool has_positive, has_zero, has_gap; /* a gap is a missing cell in a defective row */
    double defective, clean;              /* rows */
} suspect;

/* Numbers as they are. A word is 0 if it means clean or is the `first` class, and else 1. */
static void read_amounts(const rf_file *reader, const rf_file_column *column, const char *first,
                         double *amounts) {
    for (uint64_t left = rf_column_try_numbers(reader, column, amounts); left; left &= left - 1) {
        size_t row = __builtin_ctzll(left);
        rf_text word = rf_cell_spelling(reader, row, column);
        bool is_first = rf_same_word(word, "none") || rf_same_word(word, first);
        amounts[row] = rf_side_of(word) == RF_SIDE_NEITHER ? !is_first : rf_side_of(word);
    }
}

static void compare(suspect *self, double amount, double goal, bool counts) {
    self->defective += goal > 0;
    self->clean += goal <= 0;
    self->has_gap |= isnan(amount) && goal > 0;
    if (isnan(amount) || isnan(goal))
        return;
    self->copy &= (amount > 0) == (goal > 0);
    self->opposite &= amount == !(goal > 0);
    self->part &=
        amount == 0 || (amount > 0 && goal > 0 && (amount <= goal || (self->named && !counts)));
    self->has_positive |= amount > 0;
    self->has_zero |= amount <= 0;
}

static void judge(const suspect *self) {
    double share = self->defective / (self->defective + self->clean);
    double chance = pow(share, self->defective) * pow(1 - share, self->clean);
    bool unlikely = chance < (self->named ? CHANCE_IF_NAMED : CHANCE);
    bool copy = self->copy && self->has_positive && (self->has_zero || !self->has_gap);
    bool opposite = self->opposite && self->has_zero && !self->has_gap;
    if (self->clean > 0 && ((self->part && self->has_positive) || (copy && self->named) ||
                            ((copy || opposite) && unlikely))) {
        self->column->use = RF_USE_NOTHING;
        self->column->reason = self->copy || self->opposite
                                   ? "a copy or count of the goal, which would fake a perfect model"
                                   : "a part of the goal, which would fake a perfect model";
    }
}

bool rf_leave_out_leaks(rf_file *reader, GError **error) {
    const rf_file_column *goal = rf_file_find(reader, RF_USE_GOAL);
    g_autofree suspect *suspects = g_new(suspect, reader->width);
    size_t count = 0;
    for (rf_file_column *it = reader->columns; goal && it < reader->columns + reader->width; it++) {
        bool named = rf_key_among(it->key, "*bug* *defect* *fault* problems post");
        bool numeric = it->use == RF_USE_NUMERIC;
        bool part = named || (numeric && goal->holds == RF_HOLDS_NUMBERS);
        if ((numeric || it->use == RF_USE_DISCRETE) && !it->option && !it->known && !it->is_size)
            suspects[count++] = (suspect){it, named, .copy = true, .opposite = true, .part = part};
    }
    if (!rf_file_rewind(reader, error))
        return false;
    g_autofree char *first = NULL;
    while (count && rf_file_next(reader, error)) {
        first = first ? first : rf_snippet(rf_cell_spelling(reader, 0, goal));
        double goals[RF_NUMBERS_ROOM];
        double amounts[RF_NUMBERS_ROOM];
        read_amounts(reader, goal, first, goals);
        for (size_t i = count; i--;) {
            read_amounts(reader, suspects[i].column, first, amounts);
            for (size_t row = 0; row < reader->records.rows; row++)
                compare(&suspects[i], amounts[row], goals[row], goal->seen.most > 1);
            if (!suspects[i].copy && !suspects[i].opposite && !suspects[i].part)
                suspects[i] = suspects[--count];
        }
    }
    while (count)
        judge(&suspects[--count]);
    return !reader->failed;
}
