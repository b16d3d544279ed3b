/** Internal: validation scores and the searches that they steer. */
@NullMarked
package representer.solver.tuning;

import org.jspecify.annotations.NullMarked;
