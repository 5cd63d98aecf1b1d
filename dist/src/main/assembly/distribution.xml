<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
    </dependencySet>
    <dependencySet>
      <outputDirectory>plugins/dialect-oracle</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>test</scope>
      <includes>
        <include>com.oracle.database.jdbc:ojdbc17</include>
      </includes>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>

  <files>
    <file>
      <source>src/main/bin/ladle</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../LICENSE</source>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../dialect-h2/target/dialect-h2-${project.version}-plugin.jar</source>
      <destName>plugins/dialect-h2-${project.version}.jar</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../dialect-postgres/target/dialect-postgres-${project.version}-plugin.jar</source>
      <destName>plugins/dialect-postgres-${project.version}.jar</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../dialect-mysql/target/dialect-mysql-${project.version}-plugin.jar</source>
      <destName>plugins/dialect-mysql-${project.version}.jar</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../dialect-oracle/target/dialect-oracle-${project.version}-plugin.jar</source>
      <destName>plugins/dialect-oracle-${project.version}.jar</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>
</assembly>
