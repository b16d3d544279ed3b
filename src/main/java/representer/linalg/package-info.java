/** Internal: matrices, BLAS and vectorised functions. The only package with native code. */
@NullMarked
package representer.linalg;

import org.jspecify.annotations.NullMarked;
