// Times nanoflann's exact search for 5 neighbours.
//
//     nanoflann POINTS STORED OUT
//
// POINTS holds float32 rows of COLUMNS values, a macro. The first STORED rows are indexed, and the
// rest are queries. The least seconds of some runs are printed; OUT gets the neighbours as uint32.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nanoflann.hpp>
#include <vector>

#ifndef COLUMNS
#define COLUMNS 20
#endif

constexpr size_t NEIGHBOURS = 5, RUNS = 3;

struct Points {
    std::vector<float> cells;
    size_t stored;

    size_t kdtree_get_point_count() const {
        return stored;
    }
    float kdtree_get_pt(size_t row, size_t column) const {
        return cells[row * COLUMNS + column];
    }
    template <class Box> bool kdtree_get_bbox(Box & /*box*/) const {
        return false;
    }
};

int main(int argc, char **argv) try {
    if (argc != 4)
        return EXIT_FAILURE;
    size_t bytes = std::filesystem::file_size(argv[1]);
    Points points{std::vector<float>(bytes / sizeof(float)), std::stoul(argv[2])};
    std::ifstream(argv[1]).read(reinterpret_cast<char *>(points.cells.data()), bytes);
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Adaptor<float, Points>, Points, COLUMNS> tree(
        COLUMNS, points, {16});
    size_t queries = points.cells.size() / COLUMNS - points.stored;
    std::vector<uint32_t> found(queries * NEIGHBOURS);
    auto least = std::chrono::duration<double>::max();
    for (size_t run = 0; run < RUNS; run++) {
        auto start = std::chrono::steady_clock::now();
        float distances[NEIGHBOURS];
        for (size_t i = 0; i < queries; i++)
            tree.knnSearch(&points.cells[(points.stored + i) * COLUMNS], NEIGHBOURS,
                           &found[i * NEIGHBOURS], distances);
        least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
    std::printf("%.6f\n", least.count());
    std::ofstream(argv[3]).write(reinterpret_cast<char *>(found.data()),
                                 found.size() * sizeof(uint32_t));
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
