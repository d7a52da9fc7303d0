<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="trees" tilewidth="48" tileheight="48" tilecount="9" columns="9" objectalignment="bottom">
 <image source="trees.png" width="432" height="48"/>
</tileset>
