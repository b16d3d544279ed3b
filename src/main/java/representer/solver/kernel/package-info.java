/** Internal: kernel machines, exact and approximate. */
@NullMarked
package representer.solver.kernel;

import org.jspecify.annotations.NullMarked;
