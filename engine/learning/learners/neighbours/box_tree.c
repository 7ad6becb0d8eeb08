#include "engine/learning/learners/neighbours/box_tree.h"

#include "engine/learning/numeric/aligned.h"

enum {
    SAMPLE_ROWS = 32,       /* from which a split is chosen */
    WORK_PER_BUILT_ROW = 3, /* past this, a build costs less than the worn tree does */
};

/* A greater say would magnify the rounding of cells too much. */
static const double GREATEST_SAY = 1e6;

/* Narrowed rows on their way into the tree. */
typedef struct {
    rf_f32x8 *cells;
    int32_t *rows;      /* their numbers in the tree, rising */
    uint32_t *order;    /* of places in those two; the splits keep each range of it rising */
    uint32_t *upper;    /* scratch for a split */
    uint32_t free_leaf; /* or 0 */
} cargo;

typedef struct {
    size_t first, count;
} range;

rf_box_tree *rf_box_tree_new(const rf_window *window) {
    rf_box_tree *self = g_new0(rf_box_tree, 1);
    self->window = window;
    self->width = MAX((window->vectors + 1) / 2, 1);
    self->origins = g_new0(rf_f64x4, 2 * self->width);
    self->scales = g_new0(rf_f64x4, 2 * self->width);
    self->says = g_new0(rf_f32x8, self->width);
    self->scratch = g_new0(rf_f32x8, (RF_LEAF_ROWS + 4) * self->width);
    return self;
}

void rf_box_tree_free(rf_box_tree *self) {
    if (!self)
        return;
    g_free(self->origins);
    g_free(self->scales);
    g_free(self->says);
    g_free(self->scratch);
    g_aligned_free(self->parts);
    g_free(self);
}

static uint32_t new_part(rf_box_tree *self, size_t header_bytes, size_t bytes_per_lane) {
    size_t vectors = (header_bytes + rf_box_tree_lanes(self) * bytes_per_lane) / sizeof(rf_f32x8);
    if (self->used + vectors > self->room) {
        self->room = 2 * (self->used + vectors);
        self->parts = rf_aligned_resize(self->parts, self->used, self->room, sizeof(rf_f32x8));
    }
    memset(self->parts + self->used, 0, vectors * sizeof(rf_f32x8));
    self->used += vectors;
    return self->used - vectors;
}

static uint32_t new_node(rf_box_tree *self) {
    return new_part(self, sizeof(rf_box_node), sizeof(float[2][RF_FANOUT]));
}

static rf_box_node *node_at(const rf_box_tree *self, uint32_t part) {
    return (rf_box_node *)(self->parts + part);
}

static rf_box_leaf *leaf_at(const rf_box_tree *self, uint32_t part) {
    return (rf_box_leaf *)(self->parts + part);
}

RF_INLINE const float *cells_of(const rf_box_tree *self, const cargo *load, size_t place) {
    return (const float *)(load->cells + load->order[place] * self->width);
}

/* Finds the lane in which every `step`th row varies most, and its mean. False if none varies. */
RF_INLINE bool choose_split(const rf_box_tree *self, const cargo *load, range rows, size_t step,
                            size_t *lane, float *mean) {
    const rf_f32x8 *shift = (const rf_f32x8 *)cells_of(self, load, rows.first);
    size_t sampled = (rows.count + step - 1) / step;
    float share = 1.F / (float)sampled;
    float widest = 0;
    for (size_t v = 0; v < self->width; v++) {
        rf_f32x8 sum = {0};
        rf_f32x8 squares = {0};
        for (size_t i = step; i < rows.count; i += step) {
            rf_f32x8 offset =
                ((const rf_f32x8 *)cells_of(self, load, rows.first + i))[v] - shift[v];
            sum += offset;
            squares += offset * offset;
        }
        rf_f32x8 means = shift[v] + sum * share;
        rf_f32x8 variances = (squares - sum * sum * share) * share * self->says[v];
        for (size_t i = 0; i < 8; i++) {
            bool discrete = 8 * v + i >= rf_box_tree_discrete_start(self);
            float variance = discrete ? MIN(variances[i], 0.25F) : variances[i];
            *lane = variance > widest ? 8 * v + i : *lane;
            *mean = variance > widest ? means[i] : *mean;
            widest = MAX(widest, variance);
        }
    }
    return widest > 0;
}

static bool all_alike(const rf_box_tree *self, const cargo *load, range rows) {
    const rf_window *window = self->window;
    const void *model = rf_window_row(window, self->first + load->rows[load->order[rows.first]]);
    for (size_t place = rows.first; place < rows.first + rows.count; place++) {
        const void *cells = rf_window_row(window, self->first + load->rows[load->order[place]]);
        if (memcmp(model, cells, window->vectors * sizeof(rf_f64x4)) != 0)
            return false;
    }
    return true;
}

/* Shortens `rows`, and returns the rest. Splitting at the mean sets long tails apart early. */
RF_INLINE range split(const rf_box_tree *self, cargo *load, range *rows, rf_box_cut *cut) {
    size_t lane = 0;
    float mean = -INFINITY;
    size_t lower = 0;
    if (choose_split(self, load, *rows, 1 + rows->count / SAMPLE_ROWS, &lane, &mean) ||
        choose_split(self, load, *rows, 1, &lane, &mean)) {
        uint32_t *order = load->order + rows->first;
        for (size_t i = 0; i < rows->count; i++) {
            bool below = cells_of(self, load, rows->first + i)[lane] < mean;
            order[lower] = load->upper[i - lower] = order[i];
            lower += below;
        }
        memcpy(order + lower, load->upper, (rows->count - lower) * sizeof *order);
    } else if (all_alike(self, load, *rows)) {
        /* The newest of equal rows win every tie and are the last to leave. */
        *rows = (range){rows->first + rows->count - RF_NEIGHBOURS, RF_NEIGHBOURS};
        return (range){0, 0};
    }
    if (lower == 0 || lower == rows->count)
        lower = rows->count / 2;
    cut->value = mean;
    cut->lane = lane;
    range rest = {rows->first + lower, rows->count - lower};
    rows->count = lower;
    return rest;
}

RF_INLINE void write_row(const rf_box_tree *self, rf_box_leaf *leaf, size_t place, int32_t row,
                         const float *cells) {
    leaf->rows[place] = row;
    for (size_t lane = 0, lanes = rf_box_tree_lanes(self); lane < lanes; lane++)
        leaf->cells[lane][place] = cells[lane];
}

RF_INLINE uint32_t new_leaf(rf_box_tree *self, cargo *load, range rows) {
    uint32_t part = load->free_leaf;
    if (!part)
        part = new_part(self, sizeof(rf_box_leaf), sizeof(float[RF_LEAF_ROWS]));
    load->free_leaf = 0;
    rf_box_leaf *leaf = leaf_at(self, part);
    memset(leaf->rows, -1, sizeof leaf->rows);
    for (size_t i = 0; i < rows.count; i++)
        write_row(self, leaf, i, load->rows[load->order[rows.first + i]],
                  cells_of(self, load, rows.first + i));
    return part;
}

RF_INLINE void write_box(const rf_box_tree *self, rf_box_node *node, size_t child,
                         const cargo *load, range rows) {
    size_t lanes = 8 * self->width;
    float *restrict least = (float *)self->scratch;
    float *restrict greatest = least + lanes;
    memcpy(least, cells_of(self, load, rows.first), lanes * sizeof *least);
    memcpy(greatest, least, lanes * sizeof *least);
    for (size_t place = rows.first + 1; place < rows.first + rows.count; place++) {
        const float *restrict cells = cells_of(self, load, place);
        for (size_t first = 0; first < lanes; first += 8)
#pragma omp simd
            for (size_t i = 0; i < 8; i++) {
                least[first + i] = MIN(least[first + i], cells[first + i]);
                greatest[first + i] = MAX(greatest[first + i], cells[first + i]);
            }
    }
    for (size_t lane = 0; lane < rf_box_tree_lanes(self); lane++) {
        node->bounds[lane][0][child] = least[lane];
        node->bounds[lane][1][child] = greatest[lane];
    }
}

/* Makes the rows into children of a node at `depth`: `first_child`, and as many new ones as the
 * node has room for. */
RF_VECTORISED static void branch(rf_box_tree *self, uint32_t part, size_t first_child, cargo *load,
                                 range rows, size_t depth) {
    range shares[RF_FANOUT] = {{0}}; /* for each child; those that stay as they are have none */
    shares[first_child] = rows;
    rf_box_node *node = node_at(self, part);
    node->count = MAX(node->count, 1);
    for (size_t largest = first_child;
         node->count < RF_FANOUT && shares[largest].count > RF_LEAF_ROWS;) {
        node->cuts[node->count].from = largest;
        shares[node->count] = split(self, load, &shares[largest], &node->cuts[node->count]);
        node->count += shares[node->count].count > 0;
        for (size_t child = 0; child < node->count; child++)
            largest = shares[child].count > shares[largest].count ? child : largest;
    }
    self->depth = MAX(self->depth, depth);
    for (size_t child = 0; child < RF_FANOUT; child++) {
        if (!shares[child].count)
            continue;
        bool is_leaf = shares[child].count <= RF_LEAF_ROWS;
        uint32_t made = is_leaf ? new_leaf(self, load, shares[child]) : new_node(self);
        node = node_at(self, part);
        node->children[child] = made;
        node->leaves = (node->leaves & ~(1U << child)) | (uint32_t)is_leaf << child;
        write_box(self, node, child, load, shares[child]);
        if (!is_leaf)
            branch(self, made, 0, load, shares[child], depth + 1);
    }
}

/* Sets the says and the drift from the window's. False if they have moved too far. */
RF_INLINE bool weigh_lanes(rf_box_tree *self) {
    const rf_window *window = self->window;
    rf_i64x4 too_great = {0};
    rf_f64x4 drifts = {0};
    for (size_t v = 0; v < window->vectors; v++) {
        rf_f64x4 say = window->says[v];
        rf_f64x4 narrow_say = rf_or_zero(say > 0, say / (self->scales[v] * self->scales[v]));
        too_great |= narrow_say > GREATEST_SAY;
        ((rf_f32x4 *)self->says)[v] = __builtin_convertvector(narrow_say, rf_f32x4);
        rf_f64x4 offset = window->means[v] - self->origins[v];
        if (v < window->numeric.vectors)
            drifts += rf_or_zero(window->sums[v].count < (double)(window->end - window->first),
                                 offset * offset * say);
    }
    self->drift = sqrt(rf_sum_of_lanes(drifts));
    return !rf_any_lane(too_great);
}

RF_VECTORISED static void build(rf_box_tree *self) {
    const rf_window *window = self->window;
    for (size_t v = 0; v < window->vectors; v++) {
        self->origins[v] = window->means[v];
        for (size_t i = 0; i < 4; i++)
            self->scales[v][i] = sqrt(window->says[v][i]);
    }
    weigh_lanes(self);
    size_t count = window->end - window->first;
    self->first = window->first;
    self->end = window->end;
    self->built = count;
    self->work = self->depth = self->used = 0;
    g_autofree rf_f32x8 *cells = g_new(rf_f32x8, count * self->width);
    g_autofree uint32_t *numbers = g_new(uint32_t, 3 * count);
    cargo load = {cells, (int32_t *)numbers, numbers + count, numbers + 2 * count, 0};
    for (size_t i = 0; i < count; i++) {
        load.rows[i] = load.order[i] = i;
        rf_box_tree_narrow(self, rf_window_row(window, self->first + i), cells + i * self->width);
    }
    branch(self, new_node(self), 0, &load, (range){0, count}, 1);
}

void rf_box_tree_build(rf_box_tree *self) {
    build(self);
}

/* Replaces a full leaf by its rows that are still held, and one more. */
RF_INLINE void overflow(rf_box_tree *self, uint32_t part, size_t child, int32_t row, size_t depth) {
    int32_t rows[RF_LEAF_ROWS + 1];
    uint32_t order[RF_LEAF_ROWS + 1];
    uint32_t upper[RF_LEAF_ROWS + 1];
    cargo load = {self->scratch + 3 * self->width, rows, order, upper,
                  node_at(self, part)->children[child]};
    size_t count = 0;
    for (size_t i = 0; i <= RF_LEAF_ROWS; i++) {
        rows[count] = i < RF_LEAF_ROWS ? leaf_at(self, load.free_leaf)->rows[i] : row;
        if (self->first + rows[count] < self->window->first)
            continue;
        rf_box_tree_narrow(self, rf_window_row(self->window, self->first + rows[count]),
                           load.cells + count * self->width);
        order[count] = count;
        count++;
    }
    branch(self, part, child, &load, (range){0, count}, depth);
}

/* Goes down by the cuts, which keeps the boxes apart as they grow to hold the row. */
RF_INLINE void insert(rf_box_tree *self, int32_t row, const float *cells) {
    uint32_t part = 0;
    for (size_t depth = 1;; depth++) {
        rf_box_node *node = node_at(self, part);
        size_t child = 0;
        for (size_t later = 1; later < node->count; later++) {
            rf_box_cut cut = node->cuts[later];
            child += (later - child) * ((cut.from == child) & (cells[cut.lane] >= cut.value));
        }
        for (size_t lane = 0, lanes = rf_box_tree_lanes(self); lane < lanes; lane++) {
            node->bounds[lane][0][child] = MIN(node->bounds[lane][0][child], cells[lane]);
            node->bounds[lane][1][child] = MAX(node->bounds[lane][1][child], cells[lane]);
        }
        self->work++;
        if (!(node->leaves >> child & 1)) {
            part = node->children[child];
            continue;
        }
        rf_box_leaf *leaf = leaf_at(self, node->children[child]);
        size_t place = 0;
        for (size_t i = 0; i < RF_LEAF_ROWS; i++)
            place += leaf->rows[i] >= 0;
        if (place < RF_LEAF_ROWS)
            write_row(self, leaf, place, row, cells);
        else
            overflow(self, part, child, row, depth);
        return;
    }
}

RF_VECTORISED static bool follow(rf_box_tree *self) {
    const rf_window *window = self->window;
    if (2 * (window->end - self->end) > self->built || !weigh_lanes(self))
        return false;
    rf_f32x8 *cells = self->scratch + 2 * self->width;
    for (; self->end < window->end; self->end++) {
        if (self->work > WORK_PER_BUILT_ROW * self->built ||
            !rf_box_tree_narrow(self, rf_window_row(window, self->end), cells))
            return false;
        insert(self, (int32_t)(self->end - self->first), (const float *)cells);
    }
    return true;
}

bool rf_box_tree_follow(rf_box_tree *self) {
    return follow(self);
}
