/** Internal: what a fitted model learned, and how to make a network smaller. */
@NullMarked
package representer.analysis;

import org.jspecify.annotations.NullMarked;
