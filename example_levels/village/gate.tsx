<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="gate" tilewidth="32" tileheight="16" tilecount="1" columns="1" objectalignment="bottom">
 <image source="gate.png" width="32" height="16"/>
</tileset>
