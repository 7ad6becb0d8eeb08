/* The tree is searched in float32, for all rows that rounding could make neighbours. Those few are
 * then measured exactly. */
#include "engine/learning/learners/neighbours/nearest.h"

/* A build costs about as much as this many searches with no index. */
enum { SCANS_PER_BUILD = 16 };

enum { LANES_PER_CHECK = 32 };

/* A node whose children are being visited, nearest first. */
typedef struct {
    rf_f32x8 distances;
    const rf_box_node *node;
    uint32_t unvisited;
} visit;

typedef struct {
    float distance;
    int32_t row;
} candidate;

struct rf_nearest {
    rf_window *window;
    rf_box_tree *tree;
    uint64_t measured_end;
    bool indexed; /* whether the tree has followed the window that far */
    size_t scans; /* made for want of a build */
    rf_f64x4 *query;
    rf_f32x8 *narrow_query, *narrow_says;
    visit *path;
    size_t path_room;
    candidate *candidates;
    size_t candidate_room;
};

/* The state of one search of the tree. */
typedef struct {
    const float *cells, *says;
    float error;    /* twice the most by which a distance, not squared, can be off */
    float rounding; /* a factor for the rounding of the sums */
    float least[RF_NEIGHBOURS];
    float reach; /* no neighbour's squared distance can come out above this */
    size_t candidate_count;
    int32_t oldest;
} search;

rf_nearest *rf_nearest_new(rf_window *window) {
    rf_nearest *self = g_new0(rf_nearest, 1);
    self->window = window;
    self->tree = rf_box_tree_new(window);
    self->query = g_new0(rf_f64x4, window->vectors + 1);
    self->narrow_query = g_new0(rf_f32x8, self->tree->width);
    self->narrow_says = g_new0(rf_f32x8, self->tree->width);
    return self;
}

void rf_nearest_free(rf_nearest *self) {
    if (!self)
        return;
    rf_box_tree_free(self->tree);
    g_free(self->query);
    g_free(self->narrow_query);
    g_free(self->narrow_says);
    g_free(self->path);
    g_free(self->candidates);
    g_free(self);
}

void rf_nearest_prepare(rf_nearest *self, size_t searches) {
    if (self->measured_end != self->window->end) {
        self->measured_end = self->window->end;
        rf_window_measure(self->window);
        self->indexed = rf_box_tree_follow(self->tree);
    }
    self->scans += self->indexed ? 0 : searches;
    if (self->scans > SCANS_PER_BUILD) {
        rf_box_tree_build(self->tree);
        self->indexed = true;
        self->scans = 0;
    }
    if (self->path_room < self->tree->depth) {
        self->path_room = self->tree->depth;
        self->path = g_renew(visit, self->path, self->path_room);
    }
}

RF_INLINE void consider(const rf_nearest *self, uint64_t row, rf_neighbours *found) {
    double distance = rf_window_distance(self->window, self->query, row);
    size_t place = found->count;
    found->count += found->count < RF_NEIGHBOURS;
    for (; place && (distance < found->distances[place - 1] ||
                     (distance == found->distances[place - 1] && row > found->rows[place - 1]));
         place--) {
        if (place == RF_NEIGHBOURS)
            continue;
        found->distances[place] = found->distances[place - 1];
        found->rows[place] = found->rows[place - 1];
    }
    if (place < RF_NEIGHBOURS) {
        found->distances[place] = distance;
        found->rows[place] = row;
    }
}

/* Narrowing moves a cell by at most 2^-24 of itself, and a row at distance d from the query q is
 * within |q| + d of the origin. So d is off by at most 2^-23 |q|, a share of d, and the drift. */
RF_INLINE search begin_search(rf_nearest *self) {
    const rf_box_tree *tree = self->tree;
    rf_f32x4 norms = {0};
    for (size_t v = 0; v < self->window->vectors; v++) {
        rf_f64x4 present = rf_or_zero(rf_numbers(self->query[v]), (rf_f64x4){1, 1, 1, 1});
        rf_f32x4 says = ((rf_f32x4 *)tree->says)[v] * __builtin_convertvector(present, rf_f32x4);
        rf_f32x4 cells = ((rf_f32x4 *)self->narrow_query)[v];
        ((rf_f32x4 *)self->narrow_says)[v] = says;
        if (v < self->window->numeric.vectors)
            norms += cells * cells * says;
    }
    float norm = sqrtf((norms[0] + norms[2]) + (norms[1] + norms[3]));
    search state = {
        .cells = (const float *)self->narrow_query,
        .says = (const float *)self->narrow_says,
        .error = (float)(0x1p-21 * norm + 2 * tree->drift + 1e-8),
        .rounding = 1 + 0x1p-22F * (float)(rf_box_tree_lanes(tree) + 16),
        .reach = INFINITY,
        .oldest = (int32_t)(self->window->first - tree->first),
    };
    for (size_t i = 0; i < RF_NEIGHBOURS; i++)
        state.least[i] = INFINITY;
    return state;
}

/* Sets the squared distances to a leaf's rows, and returns a bit for each that is within reach.
 * In a wide table, it gives up as soon as none can be. */
RF_INLINE uint32_t measure_leaf(const rf_box_tree *tree, const rf_box_leaf *leaf,
                                const search *state, rf_f32x8 *distances) {
    const size_t numeric_end = rf_box_tree_discrete_start(tree);
    rf_f32x8 sums[RF_LEAF_VECTORS] = {0};
    for (size_t lane = numeric_end; lane < rf_box_tree_lanes(tree); lane++) {
        for (size_t v = 0; v < RF_LEAF_VECTORS; v++) {
            rf_i32x8 differs = ((const rf_f32x8 *)leaf->cells[lane])[v] != state->cells[lane];
            sums[v] += (rf_f32x8)(differs & (rf_i32x8)rf_all_eight(state->says[lane]));
        }
    }
    rf_i32x8 within[RF_LEAF_VECTORS];
    size_t lane = 0;
    do {
        for (size_t end = MIN(lane + LANES_PER_CHECK, numeric_end); lane < end; lane++) {
            for (size_t v = 0; v < RF_LEAF_VECTORS; v++) {
                rf_f32x8 offset = state->cells[lane] - ((const rf_f32x8 *)leaf->cells[lane])[v];
                sums[v] += offset * offset * state->says[lane];
            }
        }
        rf_i32x8 any = {0};
        for (size_t v = 0; v < RF_LEAF_VECTORS; v++) {
            within[v] =
                (sums[v] <= state->reach) & (((const rf_i32x8 *)leaf->rows)[v] >= state->oldest);
            any |= within[v];
        }
        if (!rf_any_lane((rf_i64x4)any))
            return 0;
    } while (lane < numeric_end);
    uint32_t bits = 0;
    for (size_t v = 0; v < RF_LEAF_VECTORS; v++) {
        distances[v] = sums[v];
        bits |= rf_lane_bits(within[v]) << 8 * v;
    }
    return bits;
}

RF_INLINE void search_leaf(rf_nearest *self, const rf_box_leaf *leaf, search *state) {
    float distances[RF_LEAF_ROWS];
    uint32_t within = measure_leaf(self->tree, leaf, state, (rf_f32x8 *)distances);
    if (!within)
        return;
    if (state->candidate_count + RF_LEAF_ROWS > self->candidate_room) {
        self->candidate_room = 2 * (state->candidate_count + RF_LEAF_ROWS);
        self->candidates = g_renew(candidate, self->candidates, self->candidate_room);
    }
    for (; within; within &= within - 1) {
        size_t place = __builtin_ctz(within);
        float distance = distances[place];
        self->candidates[state->candidate_count++] = (candidate){distance, leaf->rows[place]};
        for (size_t i = RF_NEIGHBOURS - 1; i > 0; i--) {
            float pushed = MAX(state->least[i - 1], distance);
            state->least[i] = MIN(state->least[i], pushed);
        }
        state->least[0] = MIN(state->least[0], distance);
    }
    float radius = sqrtf(state->least[RF_NEIGHBOURS - 1]) + state->error;
    state->reach = radius * radius * state->rounding;
}

/* How far a cell is from each of eight ranges, whose least values are followed by their greatest.
 */
RF_INLINE rf_f32x8 gaps_to(float cell, const float *bounds) {
    float gaps[8];
#pragma omp simd
    for (size_t i = 0; i < 8; i++) {
        float nearest = cell > bounds[i] ? cell : bounds[i];
        gaps[i] = cell - (nearest < bounds[8 + i] ? nearest : bounds[8 + i]);
    }
    return *(rf_f32x8 *)gaps;
}

/* The least squared distance from a narrowed row to each child's box. */
RF_INLINE rf_f32x8 box_distances(const rf_box_tree *tree, const rf_box_node *node,
                                 const float *cells, const float *says) {
    rf_f32x8 even = {0};
    rf_f32x8 odd = {0};
    for (size_t lane = 0; lane < rf_box_tree_discrete_start(tree); lane += 2) {
        rf_f32x8 first = gaps_to(cells[lane], node->bounds[lane][0]);
        rf_f32x8 second = gaps_to(cells[lane + 1], node->bounds[lane + 1][0]);
        even += first * first * says[lane];
        odd += second * second * says[lane + 1];
    }
    for (size_t lane = rf_box_tree_discrete_start(tree); lane < rf_box_tree_lanes(tree); lane++) {
        rf_i32x8 outside = gaps_to(cells[lane], node->bounds[lane][0]) != 0;
        even += (rf_f32x8)(outside & (rf_i32x8)rf_all_eight(says[lane]));
    }
    return even + odd;
}

RF_INLINE visit visit_node(const rf_box_tree *tree, uint32_t part, const search *state) {
    const rf_box_node *node = (const rf_box_node *)(tree->parts + part);
    return (visit){box_distances(tree, node, state->cells, state->says), node,
                   (1U << node->count) - 1};
}

RF_INLINE void search_tree(rf_nearest *self, rf_neighbours *found) {
    const rf_box_tree *tree = self->tree;
    search state = begin_search(self);
    size_t depth = 0;
    for (visit here = visit_node(tree, 0, &state);;) {
        here.unvisited &= rf_lane_bits(here.distances <= state.reach);
        if (!here.unvisited) {
            if (!depth)
                break;
            here = self->path[--depth];
            continue;
        }
        uint32_t child = rf_least_lane(here.distances, here.unvisited);
        uint32_t part = here.node->children[child];
        here.unvisited &= ~(1U << child);
        if (here.node->leaves >> child & 1) {
            search_leaf(self, (const rf_box_leaf *)(tree->parts + part), &state);
            continue;
        }
        self->path[depth] = here;
        depth += here.unvisited != 0;
        here = visit_node(tree, part, &state);
    }
    size_t kept = 0;
    for (size_t i = 0; i < state.candidate_count; i++) {
        self->candidates[kept] = self->candidates[i];
        kept += self->candidates[i].distance <= state.reach;
    }
    for (size_t i = 0; i < kept; i++)
        consider(self, tree->first + self->candidates[i].row, found);
}

RF_VECTORISED static void find(rf_nearest *self, const rf_block *block, size_t row,
                               rf_neighbours *found) {
    const rf_window *window = self->window;
    rf_window_gather(window, block, row, self->query);
    found->count = 0;
    if (self->indexed && rf_box_tree_narrow(self->tree, self->query, self->narrow_query)) {
        search_tree(self, found);
        return;
    }
    for (uint64_t held = window->end; held > window->first; held--)
        consider(self, held - 1, found);
}

void rf_nearest_find(rf_nearest *self, const rf_block *block, size_t row, rf_neighbours *found) {
    find(self, block, row, found);
}
