#include <stdexcept>
#include <string>

#include "tests/sampler/work.h"

namespace guest
{
template <typename Word> struct Interpreter {
    ON_STACK void execute(int depth)
    {
        std::string cleaned_up(100, 'x');
        if (depth == 0)
            throw std::out_of_range(cleaned_up);
        if (depth > 0)
            execute(depth - 1);
    }
};
} // namespace guest

void scenario_exceptions(char **)
{
    for (double start = running_ms(); running_ms() - start < 400;) {
        int caught = 0;
        for (int i = 0; i < 100; i++) {
            try {
                guest::Interpreter<unsigned>().execute(5);
            } catch (const std::out_of_range &) {
                caught++;
            }
        }
        CHECK(caught == 100);
        present();
    }
}
