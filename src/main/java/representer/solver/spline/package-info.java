/** Internal: smoothing, thin-plate and locally adaptive splines. */
@NullMarked
package representer.solver.spline;

import org.jspecify.annotations.NullMarked;
