package io.ladle.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** What makes the cluster a secure one: Kerberos everywhere, and encrypted blocks on the wire. */
record Security(Kdc kdc) {
  private static final String HADOOP = "hadoop/localhost@" + Kdc.REALM;
  private static final String HTTP = "HTTP/localhost@" + Kdc.REALM;

  /** What both the daemons and their clients are told. */
  private static final Map<String, String> SHARED =
      Map.of(
          "hadoop.security.authentication", "kerberos",
          "hadoop.security.auth_to_local", "RULE:[1:$1] RULE:[2:$1]",
          "hadoop.user.group.static.mapping.overrides", "etl=etl;hadoop=hadoop;hive=hive",
          "hadoop.kerberos.min.seconds.before.relogin", "1",
          "dfs.namenode.kerberos.principal", HADOOP,
          "yarn.resourcemanager.principal", HADOOP,
          "mapreduce.jobhistory.principal", HADOOP,
          "yarn.timeline-service.principal", HADOOP,
          "yarn.timeline-service.enabled", "true");

  void addToDaemons(Configuration daemons) {
    SHARED.forEach(daemons::set);
    String keytab = kdc.keytab("daemons").toString();
    for (String key :
        List.of(
            "dfs.namenode.keytab.file",
            "dfs.datanode.keytab.file",
            "yarn.resourcemanager.keytab",
            "yarn.nodemanager.keytab",
            "mapreduce.jobhistory.keytab",
            "yarn.timeline-service.keytab",
            "yarn.timeline-service.http-authentication.kerberos.keytab")) {
      daemons.set(key, keytab);
    }
    daemons.set("dfs.datanode.kerberos.principal", HADOOP);
    daemons.set("yarn.nodemanager.principal", HADOOP);
    daemons.set("yarn.timeline-service.http-authentication.type", "kerberos");
    daemons.set("yarn.timeline-service.http-authentication.kerberos.principal", HTTP);
    daemons.set("dfs.block.access.token.enable", "true");
    daemons.set("dfs.encrypt.data.transfer", "true");
    daemons.set("dfs.encrypt.data.transfer.cipher.suites", "AES/CTR/NoPadding");
    // A metastore makes folders as the user who asks.
    daemons.set("hadoop.proxyuser.hive.hosts", "*");
    daemons.set("hadoop.proxyuser.hive.users", "etl");
    // Otherwise a data node wants privileged ports, or certificates.
    daemons.set("ignore.secure.ports.for.testing", "true");
    UserGroupInformation.setConfiguration(daemons);
  }

  void addToClients(Configuration cluster, Configuration client) {
    SHARED.forEach(client::set);
    for (String key :
        List.of(
            "dfs.encrypt.data.transfer.cipher.suites",
            "yarn.timeline-service.address",
            "yarn.timeline-service.webapp.address")) {
      client.set(key, cluster.get(key));
    }
    // A real node has it in /etc.
    for (String key :
        List.of(
            "mapreduce.admin.map.child.java.opts",
            "mapreduce.admin.reduce.child.java.opts",
            "yarn.app.mapreduce.am.admin-command-opts")) {
      client.set(key, client.get(key) + " -Djava.security.krb5.conf=" + kdc.realm());
    }
  }

  /**
   * Lets every account make folders, and leaves the superuser's tokens in a file. With those the
   * tests look into the cluster, although Kerberos is off in their JVM.
   */
  void open(Configuration cluster, Path tokenFile) throws IOException, YarnException {
    FileSystem hdfs = FileSystem.get(cluster);
    for (String folder : List.of("/", "/staging")) {
      FileSystem.mkdirs(
          hdfs, new org.apache.hadoop.fs.Path(folder), new FsPermission((short) 01777));
    }
    Credentials tokens = new Credentials();
    hdfs.addDelegationTokens("hadoop", tokens);
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(cluster);
      yarn.start();
      Text service = ClientRMProxy.getRMDelegationTokenService(cluster);
      Token<?> token =
          ConverterUtils.convertFromYarn(yarn.getRMDelegationToken(new Text("hadoop")), service);
      tokens.addToken(service, token);
    }
    tokens.writeTokenStorageFile(new org.apache.hadoop.fs.Path(tokenFile.toUri()), cluster);
  }
}
