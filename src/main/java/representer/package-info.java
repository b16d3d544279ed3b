/** API: what every other package shares, the error for bad input and the release number. */
@NullMarked
package representer;

import org.jspecify.annotations.NullMarked;
