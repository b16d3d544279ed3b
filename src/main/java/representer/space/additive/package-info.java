/** Internal: sums of piecewise linear functions of one or two variables, tabulated at knots. */
@NullMarked
package representer.space.additive;

import org.jspecify.annotations.NullMarked;
