/** Internal: rows on executors, table input and output, and Hadoop's file systems. */
@NullMarked
package representer.spark;

import org.jspecify.annotations.NullMarked;
