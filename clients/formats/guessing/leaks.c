#include "clients/formats/guessing/leaks.h"

#include "clients/formats/reading/cells.h"
#include "clients/formats/text/vocabulary.h"

typedef struct {
    rf_file_column *column;
    bool by_sign;  /* only whether it is above zero is compared */
    bool positive; /* it has been, beside a known goal */
} suspect;

/* Numbers as they are, and words as 0 for clean and 1 for defective. Returns false for others. */
static bool read_amounts(const rf_file *reader, const rf_file_column *column, double *amounts) {
    uint64_t words = rf_column_try_numbers(reader, column, amounts);
    for (; words; words &= words - 1) {
        size_t row = __builtin_ctzll(words);
        rf_side side = rf_side_of(rf_cell_spelling(reader, row, column));
        if (side == RF_SIDE_NEITHER && column->holds == RF_HOLDS_TEXT)
            return false;
        amounts[row] = side == RF_SIDE_NEITHER ? NAN : (double)side;
    }
    return true;
}

static bool stays_within(suspect *self, const rf_file *reader, const double *goal) {
    double amounts[RF_NUMBERS_ROOM];
    if (!read_amounts(reader, self->column, amounts))
        return false;
    for (size_t row = 0; row < reader->records.rows; row++) {
        double amount = self->by_sign && amounts[row] > 0 ? G_MINDOUBLE : amounts[row];
        if (amount > goal[row] || amount < 0)
            return false;
        self->positive |= amount > 0 && goal[row] > 0;
    }
    return true;
}

static size_t list_suspects(const rf_file *reader, const rf_file_column *goal, suspect *list) {
    size_t count = 0;
    for (size_t c = 0; c < reader->width; c++) {
        rf_file_column *column = &reader->columns[c];
        bool guessed = (column->use == RF_USE_NUMERIC || column->use == RF_USE_DISCRETE) &&
                       !column->option && !column->known;
        bool named = rf_suggests(column->key, RF_NAMES_DEFECTS);
        bool counts = goal->holds == RF_HOLDS_NUMBERS && column->use == RF_USE_NUMERIC;
        if (guessed && (named || counts))
            list[count++] = (suspect){column, named, false};
    }
    return count;
}

bool rf_leave_out_leaks(rf_file *reader, GError **error) {
    const rf_file_column *goal = rf_file_find(reader, RF_USE_GOAL);
    g_autofree suspect *suspects = g_new(suspect, reader->width);
    size_t count = goal ? list_suspects(reader, goal, suspects) : 0;
    bool any_clean = false;
    if (!rf_file_rewind(reader, error))
        return false;
    while (count) {
        double amounts[RF_NUMBERS_ROOM];
        if (!rf_file_read(reader, RF_RECORD_ROWS, error))
            return false;
        if (!reader->records.rows)
            break;
        if (!read_amounts(reader, goal, amounts))
            return true;
        for (size_t row = 0; row < reader->records.rows; row++)
            any_clean |= amounts[row] == 0;
        for (size_t i = count; i--;)
            if (!stays_within(&suspects[i], reader, amounts))
                suspects[i] = suspects[--count];
    }
    for (size_t i = 0; any_clean && i < count; i++) {
        if (suspects[i].positive) {
            suspects[i].column->use = RF_USE_NOTHING;
            suspects[i].column->reason = "a part of the goal, which would fake a perfect model";
        }
    }
    return true;
}
