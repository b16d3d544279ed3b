/** Internal: from a study's cells to curves, slopes and their intervals. */
@NullMarked
package representer.study.rate;

import org.jspecify.annotations.NullMarked;
