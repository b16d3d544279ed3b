/** Internal: wavelet shrinkage of a signal in one feature. */
@NullMarked
package representer.solver.wavelet;

import org.jspecify.annotations.NullMarked;
