package representer.data;

/**
 * A table ready to fit.
 *
 * @param folds how many folds the user's own column defines, each with rows both in and out of it;
 *     0 without such a column, and 1 for a validation flag
 * @param unlabelledRows the rows left out for want of a label
 */
public record Table(Rows rows, Columns columns, int folds, long unlabelledRows) {}
