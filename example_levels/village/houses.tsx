<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="houses" tilewidth="64" tileheight="64" tilecount="9" columns="9" objectalignment="bottom">
 <image source="houses.png" width="576" height="64"/>
</tileset>
