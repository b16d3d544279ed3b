/** Internal: kernels, feature maps and losses. */
@NullMarked
package representer.space;

import org.jspecify.annotations.NullMarked;
