package io.ladle.internal.file.sink;

import io.ladle.internal.file.Locations;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.util.Shell;

/**
 * Who may use some stored files or folders, which new ones take over.
 *
 * @param model one of them
 * @param owner a name or, on the local disk, a number
 * @param group the same
 * @param mode the permission bits
 * @param acl the ACL, where Hadoop can read one
 */
record Access(Path model, String owner, String group, int mode, List<AclEntry> acl) {
  private static final int GROUP = 0070;
  private static final int OTHERS = 0007;
  private static final int OTHERS_READ = 0004;
  private static final int PRIVATE = 0600;
  private static final int ALL_BITS = 07777;

  /** Where ls puts the + of a file that has an ACL. */
  private static final int ACL_SIGN = 10;

  static boolean isUnix() {
    return FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  }

  /** What all of some entries allow, unless there is none or their store has no permissions. */
  static Optional<Access> commonTo(FileSystem fs, Collection<FileStatus> entries)
      throws IOException {
    Access common = null;
    for (FileStatus entry : entries) {
      Path path = entry.getPath();
      if (Locations.isS3(path) || (Locations.isLocal(path) && !isUnix())) {
        break;
      }
      Access one = of(fs, path, Optional.of(entry));
      common = common == null ? one : common.and(one);
    }
    return Optional.ofNullable(common);
  }

  /** Hadoop would start a process to learn this of a local file. */
  private static Access of(FileSystem fs, Path path, Optional<FileStatus> listed)
      throws IOException {
    if (Locations.isLocal(path)) {
      Map<String, Object> unix = Files.readAttributes(Locations.local(path), "unix:uid,gid,mode");
      int mode = (Integer) Objects.requireNonNull(unix.get("mode"));
      return new Access(
          path,
          String.valueOf(unix.get("uid")),
          String.valueOf(unix.get("gid")),
          mode & ALL_BITS,
          List.of());
    }
    FileStatus status = listed.isPresent() ? listed.get() : fs.getFileStatus(path);
    List<AclEntry> acl =
        status.hasAcl()
            ? AclUtil.getAclFromPermAndEntries(
                status.getPermission(), fs.getAclStatus(path).getEntries())
            : List.of();
    return new Access(
        path, status.getOwner(), status.getGroup(), status.getPermission().toShort(), acl);
  }

  private Access and(Access other) {
    int both = mode & other.mode;
    boolean alike = group.equals(other.group) && acl.equals(other.acl);
    return new Access(model, owner, group, alike ? both : withoutGroup(both), acl);
  }

  /** The bits that give the group no more than everybody has. */
  private static int withoutGroup(int bits) {
    return bits & (~GROUP | (bits & OTHERS) << 3);
  }

  boolean isPublic() {
    return (mode & OTHERS_READ) != 0;
  }

  /** Closes a file to all but its owner. */
  static void seclude(FileSystem fs, Path file) throws IOException {
    setMode(fs, file, PRIVATE);
  }

  /** Makes a folder like the model, in one that exists. Only a copy gets a local one's ACLs. */
  void makeFolder(FileSystem fs, Path folder) throws IOException {
    if (Locations.isLocal(folder)) {
      try {
        Files.copy(
            Locations.local(model), Locations.local(folder), StandardCopyOption.COPY_ATTRIBUTES);
      } catch (FileAlreadyExistsException made) {
        return;
      }
    } else if (!fs.mkdirs(folder)) {
      throw new IOException("cannot make the folder " + Locations.show(folder));
    }
    give(fs, folder, true);
  }

  /** Gives new files this access or, where the account may not, a narrower one. */
  void giveTo(FileSystem fs, List<Path> files) throws IOException {
    // A local ACL can give more than everybody has only where the group's bits, its mask, do.
    boolean copiesAcl =
        !files.isEmpty()
            && Locations.isLocal(model)
            && withoutGroup(mode) != mode
            && hasLocalAcl(model, files.get(0));
    for (Path file : files) {
      give(fs, file, !copiesAcl || copyLocalAcl(file));
    }
  }

  private void give(FileSystem fs, Path path, boolean hasAcl) throws IOException {
    Access now = of(fs, path, Optional.empty());
    boolean inGroup = now.group.equals(group) || chown(fs, path, false);
    if (!now.acl.equals(acl)) {
      fs.removeAcl(path);
      if (!acl.isEmpty()) {
        fs.setAcl(path, acl);
      }
    }
    int bits = inGroup && hasAcl ? mode : withoutGroup(mode);
    if (bits != now.mode || !now.acl.equals(acl)) {
      setMode(fs, path, bits);
    }
    if (!now.owner.equals(owner)) {
      // Only a superuser may, whose run would otherwise lock the owner out.
      chown(fs, path, true);
    }
  }

  private boolean chown(FileSystem fs, Path path, boolean user) throws IOException {
    try {
      if (Locations.isLocal(path)) {
        Files.setAttribute(
            Locations.local(path),
            user ? "unix:uid" : "unix:gid",
            Integer.valueOf(user ? owner : group));
      } else {
        fs.setOwner(path, user ? owner : null, user ? null : group);
      }
      return true;
    } catch (FileSystemException | AccessControlException refused) {
      return false;
    }
  }

  private static void setMode(FileSystem fs, Path path, int bits) throws IOException {
    if (Locations.isLocal(path)) {
      Files.setAttribute(Locations.local(path), "unix:mode", bits);
    } else {
      fs.setPermission(path, new FsPermission((short) bits));
    }
  }

  /** Java can neither read nor set a POSIX ACL. Where ls cannot tell, there may be one. */
  private static boolean hasLocalAcl(Path one, Path other) {
    try {
      return Shell.execCommand("ls", "-ldnL", Locations.show(one), Locations.show(other))
          .lines()
          .anyMatch(line -> line.startsWith("+", ACL_SIGN));
    } catch (IOException e) {
      return true;
    }
  }

  private boolean copyLocalAcl(Path file) {
    try {
      Shell.execCommand(
          "cp",
          "--attributes-only",
          "--preserve=mode",
          Locations.show(model),
          Locations.show(file));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
