package representer.data;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** One folder of files, local or on a cluster's file system. {@code toString} gives its path. */
public interface FileStore {
  /** Returns the names in the folder; none if it does not exist. Fails if it is a plain file. */
  List<String> list() throws IOException;

  InputStream open(String name) throws IOException;

  /** Writes a new file, making the folder if need be. */
  void write(String name, byte[] content) throws IOException;

  /** Renames a file over another, in one step where the file system can. */
  void replace(String from, String to) throws IOException;

  void delete(String name) throws IOException;
}
