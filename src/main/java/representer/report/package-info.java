/** Internal: charts, and the HTML pages that hold them. */
@NullMarked
package representer.report;

import org.jspecify.annotations.NullMarked;
