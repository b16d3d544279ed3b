/** Internal: functions of known truth, and tables drawn from them. */
@NullMarked
package representer.study;

import org.jspecify.annotations.NullMarked;
