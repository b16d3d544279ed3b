package representer.spark;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import representer.data.Block;

/**
 * Rows as read, before the whole table's classes and folds are known. Words and folds are numbered
 * within the block. It is a class because Spark's Kryo cannot restore records.
 */
final class RawBlock implements Serializable {
  private static final long serialVersionUID = 1;

  /** Null if every row was left out. */
  final @Nullable Block block;

  /** Whether each row's label is an index into {@link #words}, and not the number itself. */
  final boolean[] isWord;

  final String[] words;
  final String[] folds;
  final Parcel<Tally> tally;

  RawBlock(@Nullable Block block, boolean[] isWord, String[] words, String[] folds, Tally tally) {
    this.block = block;
    this.isWord = isWord;
    this.words = words;
    this.folds = folds;
    this.tally = new Parcel<>(tally);
  }
}
