<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="blocked" tilewidth="16" tileheight="16" tilecount="1" columns="1">
 <properties>
  <property name="markers" type="bool" value="true"/>
 </properties>
 <image source="blocked.png" width="16" height="16"/>
 <tile id="0" type="solid"/>
</tileset>
