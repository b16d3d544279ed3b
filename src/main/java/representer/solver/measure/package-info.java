/** Internal: sliding Frank-Wolfe over the measures on a continuous dictionary. */
@NullMarked
package representer.solver.measure;

import org.jspecify.annotations.NullMarked;
