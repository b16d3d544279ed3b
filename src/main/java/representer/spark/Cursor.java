package representer.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.unsafe.types.UTF8String;
import representer.BadInputException;

/** Follows a task through its rows, so that a refusal can say where the row is. */
final class Cursor {
  private UTF8String file = UTF8String.EMPTY_UTF8;
  private String fileName = "";
  private long start = -1;
  private long row;
  private long rowInPartition;

  /** Counts the row that was just read. */
  void advance() {
    UTF8String currentFile = InputFileBlockHolder.getInputFilePath();
    long currentStart = InputFileBlockHolder.getStartOffset();
    if (currentStart != start || !currentFile.equals(file)) {
      file = currentFile;
      fileName = currentFile.toString();
      start = currentStart;
      row = 0;
    }
    row++;
    rowInPartition++;
  }

  Place place() {
    return new Place(fileName, start, row, TaskContext.getPartitionId(), rowInPartition);
  }

  BadInputException refuse(String problem) {
    return place().refuse(problem);
  }
}
