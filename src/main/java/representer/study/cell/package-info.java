/** Internal: one cell of a study: its data, its fit, what is measured, and where that is kept. */
@NullMarked
package representer.study.cell;

import org.jspecify.annotations.NullMarked;
