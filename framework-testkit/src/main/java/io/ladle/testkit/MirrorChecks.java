package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import org.junit.jupiter.api.Test;

/** The part of the {@link LoadingContract} on the mode {@code mirror}. */
interface MirrorChecks extends LoadChecks {

  @Test
  default void aMirrorWritesOnlyWhatDiffersAndDeletesWhatIsGone() throws Exception {
    db().execute(
            "CREATE TABLE $T (a INT, b VARCHAR(5), v VARCHAR(9), kept INT, PRIMARY KEY (a, b))");
    db().csv("a,b,v,kept\n1,x,same,1\n2,x,,2\n3,x,case,3\n4,x,pad,4\n5,x,,5\n6,x,old,6\n7,x,,7\n")
        .load();
    JobReport report =
        db().csv(
                "a,b,v\n1,x,same\n2,x,\n3,x,CASE\n4,x,\"pad \"\n",
                "a,b,v\n5,x,set\n6,x,\n7,y,new\n")
            .load("mode", "mirror");

    assertThat(db().rows())
        .containsExactlyInAnyOrder(
            "1|x|same|1",
            "2|x|null|2",
            "3|x|CASE|3",
            "4|x|pad |4",
            "5|x|set|5",
            "6|x|null|6",
            "7|y|new|null");
    assertThat(report.rowsSkipped()).isEqualTo(2);
    assertThatThrownBy(() -> db().csv("a,b,v\n").load("mode", "mirror"))
        .hasMessageContaining("empty-input");
    assertThatThrownBy(() -> db().csv("a,b,v\n1,x,p\n1,x,q\n").load("mode", "mirror"))
        .hasMessageContaining("repeats 1 values");
    assertThat(db().rows()).hasSize(7);
  }

  @Test
  default void aMirrorsRowsMaySwapUniqueValuesAndChangeKeysAndSpellings() throws Exception {
    db().execute(
            "CREATE TABLE $T (id VARCHAR(3) PRIMARY KEY, v VARCHAR(9) NOT NULL UNIQUE, n INT NOT NULL UNIQUE)");
    db().csv("id,v,n\na,p,1\nb,q,2\nc,r,3\nd,s,4\n").load("mode", "mirror");
    db().csv("id,v,n\na,q,2\nb,p,1\ne,r,3\nD,s,4\n").load("mode", "mirror");

    assertThat(db().rows()).containsExactlyInAnyOrder("a|q|2", "b|p|1", "e|r|3", "D|s|4");
  }

  @Test
  default void aMirrorDeletesTreesAndCyclesButNeverCascades() throws Exception {
    db().execute(
            "CREATE TABLE $T (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES $T (id))",
            "CREATE TABLE $T_c (id INT, FOREIGN KEY (id) REFERENCES $T (id) ON DELETE CASCADE)");
    db().csv("id,up\n1,\n2,1\n3,2\n4,3\n5,1\n6,\n7,6\n").load("mode", "mirror");
    db().execute("UPDATE $T SET up = 7 WHERE id = 6", "INSERT INTO $T_c VALUES (4)");
    LoadBench.Job job = db().csv("id,up\n8,\n5,8\n");

    assertThatThrownBy(() -> job.load("mode", "mirror")).hasMessageContaining("references rows");
    assertThat(db().query("SELECT * FROM $T_c")).containsExactly("4");
    db().execute("DELETE FROM $T_c");
    job.load("mode", "mirror");
    assertThat(db().rows()).containsExactlyInAnyOrder("8|null", "5|8");
  }

  @Test
  default void aMirrorWithNoKeyHasEachRowAsOftenAsItsInput() throws Exception {
    db().execute("CREATE TABLE $T (id INT, v VARCHAR(9))");
    db().csv("id,v\n1,a\n1,a\n1,a\n2,\n3,c\n4,d\n").load("mode", "mirror");
    db().csv("id,v\n1,a\n1,a\n2,\n", "id,v\n2,\n3,C\n").load("mode", "mirror");

    assertThat(db().rows()).containsExactlyInAnyOrder("1|a", "1|a", "2|null", "2|null", "3|C");
  }

  @Test
  default void aMirrorWithACursorReadsOnlyTheRowsThatDiffer() throws Exception {
    db().execute(
            "CREATE TABLE $T_s (a VARCHAR(5), b DATE, n INT, v VARCHAR(9), PRIMARY KEY (a, b))",
            "INSERT INTO $T_s VALUES ('it''s', DATE '2024-02-29', 1, 'old')",
            "INSERT INTO $T_s VALUES ('x', DATE '2024-02-29', 2, 'gone')",
            "INSERT INTO $T_s VALUES ('y', DATE '2024-02-29', 3, 'same')");
    LoadBench.Job job = db().from("$T_s").incrementally("n");
    job.load("mode", "mirror", "create", true);
    db().execute("UPDATE $T_s SET n = 0, v = 'new' WHERE n = 1", "DELETE FROM $T_s WHERE n = 2");

    assertThat(job.load("mode", "mirror", "create", true).rowsRead()).isEqualTo(2);
    assertThat(db().query("SELECT a, v FROM $T")).containsExactlyInAnyOrder("it's|new", "y|same");
  }
}
